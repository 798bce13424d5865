"""What the oracle derives of a corpus, and why it fails where it does."""

from synsem.analysis.oracle.diagnosis import Diagnosis, diagnose, summary
from synsem.analysis.oracle.survey import Cause, Outcome, Survey, outcome_of, survey

__all__ = ["Cause", "Diagnosis", "Outcome", "Survey", "diagnose", "outcome_of", "summary", "survey"]

"""Each constraint in words for a student. {top} and {front} are the words in play."""

from synsem.transitions.rules import Reason

EXPLANATIONS = {
    Reason.FINISHED: "The buffer is empty: the parse is finished.",
    Reason.NOT_IN_SYSTEM: "This parser's transition set does not have {transition}.",
    Reason.SYNTACTIC_PHASE: "It is syntax's turn until S-SHIFT or S-RIGHT copies {front} to S.",
    Reason.SEMANTIC_PHASE: "{front} is already on S, so it is the roles' turn until M-SHIFT.",
    Reason.S_IS_EMPTY: "S is empty, and {transition} needs a word on top of it.",
    Reason.TOP_HAS_HEAD: "{top} already has a head, and a word has only one.",
    Reason.TOP_HAS_NO_HEAD: "{top} has no head yet, and once off S it could never get one.",
    Reason.ROOT_AS_DEPENDENT: "root cannot depend on a word.",
    Reason.S_NOT_CLEARED: "root goes on S last: {top} must leave S first.",
    Reason.SECOND_ROOT_BY_SHIFT: (
        "{front} is the last word. Shifting it would leave it and an earlier word without a head, "
        "and only one word may attach to root."
    ),
    Reason.SECOND_ROOT_BY_RIGHT: (
        "{front} is the last word, so it is the last chance of a head for the words on S. "
        "Several still have none, and only one word may attach to root."
    ),
    Reason.M_IS_EMPTY: "M is empty, and {transition} needs a word on top of it.",
    Reason.M_NOT_CLEARED: "root goes on M last: {top} must leave M first.",
    Reason.ROOT_HAS_NO_ROLES: "root takes no part in roles: all that is left is to empty M and shift.",
    Reason.SENSE_COMES_FIRST: "{front} is a predicate, so M-PRED must give it a sense first.",
    Reason.SENSE_ALREADY_GIVEN: "{front} already has its sense.",
    Reason.FRONT_NOT_PREDICATE: "{front} is not a predicate, and only predicates have senses and roles.",
    Reason.TOP_NOT_PREDICATE: "{top} is not a predicate, and only predicates have roles.",
    Reason.ROLE_EXISTS: "That role arc exists already: a word fills one role for each predicate.",
    Reason.NOTHING_TO_SWAP: "M holds only {top}, and a swap needs two words.",
    Reason.SWAP_AFTER_SWAP: "A second M-SWAP would only undo the first.",
    Reason.FETCH_OUT_OF_REACH: "M-FETCH takes the third word of M or a deeper one, and M has no such word.",
    Reason.FETCH_WITHOUT_ROLE: "A role must follow M-FETCH, and none can join that word and {front}.",
    Reason.ROLE_MUST_FOLLOW_FETCH: "{top} was fetched for a role, so M-LEFT or M-RIGHT must come next.",
}

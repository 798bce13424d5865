def until_still(page, quiet_ms=500):
    """Wait until Streamlit has not run for a while: a rerun replaces a download button under the click."""
    page.evaluate("window.lastRun = performance.now()")
    page.wait_for_function(
        """quiet => {
            const state = document.querySelector("[data-testid=stApp]").dataset.testScriptState;
            if (state !== "notRunning") window.lastRun = performance.now();
            return performance.now() - window.lastRun > quiet;
        }""",
        arg=quiet_ms,
    )

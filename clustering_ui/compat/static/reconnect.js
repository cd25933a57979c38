// After a restart, or a move to another replica, the server has forgotten the tab. Streamlit
// reconnects without running the page, which leaves its sliders and downloads dead.

/** Calls `rerun` when the connection is back and no run is under way. Returns the observer. */
export function onReconnect(rerun) {
  const app = document.querySelector(".stApp");
  const observer = new MutationObserver(() => {
    const { testConnectionState, testScriptState } = app.dataset;
    if (testConnectionState === "CONNECTED" && testScriptState === "notRunning") rerun();
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return observer;
}

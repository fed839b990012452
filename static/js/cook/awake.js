// Keeps the screen on, and says whether that worked.

const status = document.getElementById("awake");
const ADVICE = "Turn off its auto-lock while you cook.";
let lock;

async function keepAwake() {
  if (document.hidden || (lock && !lock.released)) return;
  if (!navigator.wakeLock) {
    status.textContent = `${isSecureContext ? "This browser cannot keep the screen on" : "Without HTTPS the screen cannot be kept on"}. ${ADVICE}`;
    return;
  }
  try {
    lock = await navigator.wakeLock.request("screen");
    status.textContent = "The screen stays on.";
    lock.addEventListener("release", () => (status.textContent = "The screen may turn off. Tap the page to keep it on."));
  } catch {
    status.textContent = `The device would not keep the screen on. ${ADVICE}`;
  }
}

if (status) {
  // The lock ends whenever the page is hidden, and Safari gives it only after a tap.
  for (const event of ["visibilitychange", "click"]) document.addEventListener(event, keepAwake);
  keepAwake();
}

// A phone's photo can take seconds to send, so the page says that it is under way.

const form = document.getElementById("barcode-photo");
if (form) {
  const words = form.querySelector("[role=status]");
  const invitation = words.textContent;
  form.addEventListener("submit", () => {
    form.classList.add("is-reading");
    words.textContent = "Reading the barcode…";
  });
  // After Back, the same photo must count as a new choice.
  window.addEventListener("pageshow", () => {
    form.reset();
    form.classList.remove("is-reading");
    words.textContent = invitation;
  });
}

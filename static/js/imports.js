// Upload forms: dropping files, refusing oversize ones before they are sent, and showing that work is going on.
for (const form of document.querySelectorAll("form[data-upload]")) {
  const input = form.querySelector("input[type=file]");
  const zone = form.querySelector(".drop-zone");
  const collection = form.elements.collection;

  input.addEventListener("change", () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const limit = Number(input.dataset.maxBytes);
    const tooLarge = size > limit && `The files are larger than the limit of ${Math.round(limit / 2 ** 20)} MB.`;
    const tooMany = input.files.length > input.dataset.maxFiles && `Choose at most ${input.dataset.maxFiles} files, or zip them first.`;
    input.setCustomValidity(tooLarge || tooMany || "");
    input.reportValidity();
    if (collection && !collection.value && input.files.length) {
      collection.value = input.files[0].name.replace(/\.[^.]*$/, "").slice(0, collection.maxLength);
    }
  });

  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("is-over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("is-over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("is-over");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
  });

  const setSending = (sending) => {
    form.querySelector("progress").hidden = !sending;
    form.querySelector(".form-actions button").disabled = sending;
  };
  form.addEventListener("submit", () => setSending(true));
  window.addEventListener("pageshow", () => setSending(false));
}

// Enter in the tag field would otherwise press the form's first button, which sets the course.
document.querySelector("form[data-bulk] [name=tag]")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.target.form.requestSubmit(event.target.form.querySelector("[value=add_tag]"));
});

// Choosing a photo sends it. That can take a while on a phone, so the page shows how far it is.

const form = document.querySelector("[data-photo]");
const megabytes = (bytes) => Math.ceil((bytes / 2 ** 20) * 10) / 10;

if (form) {
  const input = form.elements.photo;
  const [note, bar, problem] = [".photo-note", "progress", ".photo-problem"].map((part) => form.parentElement.querySelector(part));
  const usualNote = note.textContent;

  // Emptied, so that the same photo counts as a new choice.
  function fail(text) {
    form.reset();
    input.disabled = false;
    bar.hidden = true;
    note.textContent = usualNote;
    problem.textContent = text;
  }

  input.addEventListener("change", () => {
    const [file] = input.files;
    const most = Number(form.dataset.mostBytes);
    if (file?.size > most) fail(`A photo can be at most ${megabytes(most)} MB, and this is ${megabytes(file.size)} MB.`);
    else if (file) form.requestSubmit();
  });

  form.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
    input.disabled = true;
    bar.hidden = false;
    bar.value = 0;
    note.textContent = "Sending…";
    problem.textContent = "";
    xhr.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = loaded / (total || Infinity)));
    xhr.upload.addEventListener("load", () => {
      bar.removeAttribute("value");
      note.textContent = "Saving…";
    });
  });

  // The cause is shown beside the button, in place of the page's general message.
  form.addEventListener("htmx:sendError", (event) => {
    event.stopPropagation();
    fail("The photo was not sent. Check your connection and choose it again.");
  });
  form.addEventListener("htmx:responseError", (event) => {
    event.stopPropagation();
    const { xhr } = event.detail;
    if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) fail(xhr.responseText);
    else if (xhr.status === 413) fail("This photo is larger than the site’s server accepts. Choose a smaller one.");
    else fail(`The photo was not saved (error ${xhr.status}). Reload the page and try again.`);
  });
}

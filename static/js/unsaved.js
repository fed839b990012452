// Leaving a page with changes that are not saved asks first.

/** `ignored` names the fields whose changes lose nothing. */
export function guardUnsavedChanges(form, ignored = []) {
  let unsaved = form.hasAttribute("data-unsaved");
  form.addEventListener("input", ({ target }) => (unsaved ||= !ignored.includes(target.name)));
  form.addEventListener("unsaved", () => (unsaved = true));
  form.addEventListener("submit", () => (unsaved = false));
  window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}

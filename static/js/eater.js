// The form for someone who eats without an account.

import { offerShortcuts } from "./shortcuts.js";
import { guardUnsavedChanges } from "./unsaved.js";

const list = document.getElementById("eater-exclusions");
const form = list.closest("form");

guardUnsavedChanges(form);
offerShortcuts(list, () => form.dispatchEvent(new Event("unsaved")));

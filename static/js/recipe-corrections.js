// On a recipe's page, each fix is saved at once, and the page comes back where the person was.

import { offerFixes } from "./recipe-fixes.js";

const form = document.getElementById("corrector");
const readings = document.getElementById("readings");

offerFixes(form, () => {
  form.action = `${form.action.split("#")[0]}#${readings?.open ? "readings" : "allergens"}`;
  form.submit();
});
if (readings && location.hash === "#readings") readings.open = true;

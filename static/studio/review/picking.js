// Two ticked episodes can be compared.
import { on } from "../../js/dom.js";

function count() {
  const ticked = document.querySelectorAll("[form=compare]:checked").length;
  document.querySelector("#compare button").disabled = ticked !== 2;
}

on("change", "[form=compare]", count);
window.addEventListener("pageshow", count);

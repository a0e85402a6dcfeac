import { each } from "./dom.js";
import { fetchOptions, Listbox } from "./listbox.js";

const BEING_TYPED = /(?<=^|\s)@(\p{L}[\p{L}'-]*(?: \p{L}+)?|)$/u;

each("textarea[data-mentions]", (area) => {
  const typed = () => area.value.slice(0, area.selectionStart).match(BEING_TYPED);
  new Listbox(area, {
    source: () => (typed() ? fetchOptions(area.dataset.mentions, typed()[1]) : []),
    choose: ({ label }) => area.setRangeText(`@${label} `, typed().index, area.selectionStart, "end"),
    empty: "",
    openOnClick: false,
  });
});

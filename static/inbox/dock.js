// The composer can be open on any page, and follows the user from page to page. Its code loads on first use.
import { each, meta } from "../js/dom.js";

const KEY = `composer:${meta("page-token")}`;
const carried = sessionStorage.getItem(KEY);
sessionStorage.removeItem(KEY);

const withComposer = (use) => window.settled.hold(import("./composer.js").then(use));

each(".composer", (composer) => withComposer(({ setUp }) => setUp(composer, KEY)));
if (carried) withComposer(({ reopen }) => reopen(JSON.parse(carried)));

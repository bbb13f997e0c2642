// Telling a sign-in page from a page that merely has a sign-in box on it.

import { select } from "../core/css.js";
import { visibleText } from "../core/text.js";
import { closest } from "../core/tree.js";
import { isVisible } from "../core/visibility.js";

const WORDS =
  /\b(sign|log)[ -]?[io]n\b|anmeld|einloggen|inloggen|connexion|se connecter|iniciar sesi|\bentrar\b|\baccedi\b|zaloguj|войти|вход|ログイン|登录|登入|로그인/i;
const NAME_FIELDS = "input:not([type]), input[type=text], input[type=email], input[type=tel]";
const MAX_NAME_FIELDS = 2;
const MAX_OTHER_CHARACTERS = 300;

/** @param {string} address the pattern of a sign-in page's address */
export function showsSignIn(address) {
  const isAtAddress = new RegExp(address, "i").test(location.origin + location.pathname + location.hash);
  const passwords = select("input[type=password]", document).filter(isVisible);
  if (!isAtAddress && !passwords.length) return false;
  const says = (/** @type {string} */ css) =>
    select(css, document).some((each) => isVisible(each) && WORDS.test(visibleText(each)));
  const isTitled = WORDS.test(document.title) || says("h1");
  // Some sites ask for the name first, and for the password on another page.
  if (!passwords.length) return isTitled && select(NAME_FIELDS, document).some(isVisible);
  const form = closest(passwords[0], "form") ?? document.body;
  const isForNewPassword = passwords.length > 1 || passwords[0].matches("[autocomplete=new-password]");
  if (isForNewPassword || select(NAME_FIELDS, form).filter(isVisible).length > MAX_NAME_FIELDS) return false;
  if (isAtAddress || isTitled) return true;
  const otherCharacters =
    visibleText(document.body).length - (form === document.body ? 0 : visibleText(form).length);
  const hasOwnHeading = select("h1, table, li", document).some(
    (each) => isVisible(each) && !closest(each, "nav, header, footer, form"),
  );
  return (
    otherCharacters < MAX_OTHER_CHARACTERS && !hasOwnHeading && says("button, [type=submit], h2, legend")
  );
}

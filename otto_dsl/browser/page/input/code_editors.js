// Editors that draw their own text, and keep only a part of it in the page. They take and give it by the clipboard's
// events, which indent nothing and close no brackets. The real clipboard is not touched.

import { focused } from "../core/tree.js";
import { whatCopyWouldTake } from "./clipboard.js";

/**
 * Replace what is selected.
 * @param {string} text
 */
export function paste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  if (focused()?.dispatchEvent(event)) document.execCommand("insertText", false, text);
}

export function selectedText() {
  return whatCopyWouldTake(document).replace(/\r\n/g, "\n");
}

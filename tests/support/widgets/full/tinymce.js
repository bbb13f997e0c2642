import tinymce from "tinymce";
import "tinymce/icons/default";
import "tinymce/models/dom";
import "tinymce/skins/ui/oxide/skin.css";
import "tinymce/themes/silver";
import { draw, offer } from "../kit.js";

offer({
  async rich() {
    const target = draw('<label for="field">Notes</label><textarea id="field">Old words</textarea>');
    const [editor] = await tinymce.init({ target, license_key: "gpl", skin: false, content_css: false });
    return () => editor.getContent({ format: "text" }).replace(/\n+/g, "\n");
  },
});

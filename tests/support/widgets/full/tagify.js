import Tagify from "@yaireo/tagify";
import "@yaireo/tagify/dist/tagify.css";
import { COUNTRIES, drawInput, offer } from "../kit.js";

offer({
  many() {
    const whitelist = COUNTRIES.map(({ value, label }) => ({ value: label, code: value }));
    const made = new Tagify(drawInput("Country", 'value="Chile"'), { whitelist, enforceWhitelist: true });
    return () => made.value.map(({ code }) => code);
  },
});

// The words with which a link says that it leads to the next page.

const NEXT_WORDS =
  "next|older|weiter|nächste|suivante?|siguiente|próxim[ao]|seguinte|successiva|avanti|volgende|nästa|neste|næste|" +
  "następna|dalej|další|далее|следующая|вперед|sonraki|次へ|次のページ|下一页|下一頁|다음";
const SAYS_NEXT = new RegExp(
  `^(go to (the )?|page |página |pagina )?(${NEXT_WORDS})( \\d+)?( \\p{L}+)?$`,
  "iu",
);

/**
 * Without arrows and other marks.
 * @param {string} text
 */
export const wordsAlone = (text) => text.replace(/[^\p{L}\d]+/gu, " ").trim();

/** @param {string} text */
export const saysNext = (text) => SAYS_NEXT.test(wordsAlone(text));

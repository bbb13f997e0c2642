description: The results and ads on the open page.
readOnly: true
steps:
  # The consent dialog only lies over the results, so it is left for you to answer.
  - extract: >-
      :is(a[jsname=UWckNb], a[href^="/url?"]):has(h3):not(.related-question-pair *, [data-text-ad] *),
      [data-text-ad]
    fields:
      title: h3, [role=heading]
      href: {anyOf: [":scope[href]", "a:has(h3, [role=heading])", "a[href]"], attr: href}
      isAd: {css: ":scope[data-text-ad]", exists: true}
      description:
        # The result's own box, or else the most around it that holds no other result.
        in: &box
          anyOf:
            - xpath: ancestor-or-self::*[@data-snc or @data-text-ad][1][count(.//a//h3) < 2]
            - xpath: ancestor::*[position() < 9][count(.//a//h3) < 2][not(.//*[@data-text-ad] or @id = 'rso')][last()]
        css: "[data-snf=nke7rc], .VwiC3b, .p4wth"
        without: [a.vzmbzf, 'a[href*="#:~:text="]', {css: a, text: Read more}]
        default: null
      image: {in: *box, css: ":is([data-snc], [data-snf]) img:not(.XNo5Ab, a[jsname=UWckNb] *, [data-snf]:has(a h3) *, [src*=favicon])", attr: src, default: null}
      links:
        in: *box
        css: "[data-snf=gdePb] a[href], .HiHjCd a[href], a.aphJLc"
        all: true
        fields:
          text: {anyOf: [.aFn4tc, ":scope"]}
          href: {attr: href}
        default: []
    empty:
      anyOf:
        - "#center_col:not(:has(#search a[href])) :is(#topstuff, #botstuff) :is(p, [role=heading])"
        - {css: "body:not(:has(#search a[href], a h3))", contains: [did not match any documents, No results]}

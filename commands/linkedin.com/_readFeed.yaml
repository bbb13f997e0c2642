description: What the open feed or search shows of each post, in the present layout or the older one.
readOnly: true
inputFields:
  - {name: limit, type: number}
  - {name: waitForPermission, type: boolean}
steps:
  - extract:
      anyOf:
        - '[role=listitem]:has(button[aria-label^="Open control menu for post"])'
        - .feed-shared-update-v2[data-urn]
    fields:
      author: {css: 'button[aria-label^="Open control menu"]', attr: aria-label, match: 'post by (.+)', default: null}
      # The first profile link can be that of someone who liked the post. The author's begins with their name.
      _profiles:
        css: a:is([href*="/in/"], [href*="/company/"], [href*="/school/"], [href*="/showcase/"]):not([componentkey^=replaceableComment_] *)
        all: true
        fields:
          name: {match: '^(.+?) *(?:•|\n|$)', default: null}
          url: {attr: href}
        default: []
      _named: ${{ _profiles | selectattr('name') | selectattr('name', 'eq', author) | first }}
      _actor: {css: .update-components-actor__container a, attr: href, default: null}
      _byline: {css: "a:has(p)", attr: href, default: null}
      profileUrl: ${{ (_actor or _named.url or _byline) | match('^[^?#]+') }}
      content:
        # Comments have the same text box, and so does a reshared post, inside a link.
        css: >-
          [data-testid=expandable-text-box]:not(a *, [componentkey^=replaceableComment_] *),
          .update-components-update-v2__commentary:not([class*=mini-update-v2] *)
        without: button, .visually-hidden
      age:
        css: &labels >-
          :is(p, span, div, time):not(
            :has(p, div, [data-testid=expandable-text-box]), [data-testid=expandable-text-box],
            :is([data-testid=expandable-text-box], [componentkey^=replaceableComment_], .update-components-text, .comments-comment-entity) *
          )
        # Not "1st", which says how closely the author is connected.
        matches: '^\d+([smhdwy]|mo|yr)( ?•|$)'
        match: '^\w+'
        default: null
      isPromoted: {css: *labels, matches: '^(Promoted( by .+| • .+)?|Suggested( for you)?)$', exists: true}
      reactions:
        anyOf:
          - {css: &counts ":is(a, button, [role=button]) :is(span, div):not([data-testid=expandable-text-box], [componentkey^=replaceableComment_] *)", matches: '^[\d,]+ reactions?$'}
          - .social-details-social-counts__reactions-count
        type: number
        default: null
      others: {css: *counts, matches: '^\D.* and [\d,]+ others?( reacted)?$', match: '([\d,]+) other', type: number, default: null}
      comments:
        anyOf: [{css: *counts, matches: '^[\d,]+ comments?$'}, "button[aria-label=Comment]"]
        match: '[\d,]+'
        type: number
        default: null
      url:
        do:
          - clipboard:
              - click: {css: 'button[aria-label^="Open control menu"]', in: "${{ item }}"}
              - click:
                  css: "div[popover=manual] [role=menuitem], .feed-shared-control-menu [role=button]"
                  contains: Copy link to post
            waitForPermission: ${{ input.waitForPermission }}
            as: link
          - return: ${{ link | match('[^?#\s]+') }}
            if: ${{ link | match('^\s*https://((\w+\.)?linkedin\.com|lnkd\.in)/(?!(in|company|school|showcase)/)\w') }}
          - warn: A post by ${{ author }} was left out, since "Copy link to post" did not give its address.
    where: ${{ content and not isPromoted }}
    uniqueBy: [author, content]
    scroll: true
    empty: {text: No results found}
    limit: ${{ input.limit }}

home: https://www.google.com/
pace: 2s
blockedWhen:
  - form#captcha-form
  - {url: '^https://(consent\.google\.com/|[\w.]+/sorry/)'}
  # "JavaScript is required" shows nothing at all. Results pages carry the same <noscript>.
  - xpath: /html[body/noscript[contains(., 'enablejs')]][not(//form or //*[@id='main' or @id='search'])]

description: A mistake.
steps:
  - click: a:contains('Next')
  - click: a..b
  - click: 'a[href=/x]'
  - click: '#1st'
  - click: .a >
  - click: //a[@id='x']
  - click: a::text
  - click: li:nth-child(x)
  - click: 'a[href'

url: ${MAESTRO_SERVE_URL}/?drawer
---
- launchApp
- tapOn: Filters
- tapOn: In stock
- assertVisible: {text: In stock, checked: true}
- tapOn: Done
- tapOn: Search
- assertVisible: 3 results
- assertNotVisible: In stock

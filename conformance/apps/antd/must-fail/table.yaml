url: ${MAESTRO_SERVE_URL}/?table
---
- launchApp
- assertVisible: Order 1
- tapOn: {id: Next Page}
- assertVisible: Order 1 # fails: the next page replaces it

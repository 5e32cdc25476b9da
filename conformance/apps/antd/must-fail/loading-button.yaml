url: ${MAESTRO_SERVE_URL}/?loading-button
---
- launchApp
- tapOn: Pay
- assertNotVisible: Card declined # fails: the server declines it

url: ${MAESTRO_SERVE_URL}/?loading-button
---
- launchApp
- tapOn: Pay
- tapOn: Pay
- assertVisible: Paid
- assertNotVisible: Card declined

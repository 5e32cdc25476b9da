url: ${MAESTRO_SERVE_URL}/?carousel
---
- launchApp
- tapOn: Next
- assertVisible: Spring sale # fails: it slides away

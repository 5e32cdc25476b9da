url: ${MAESTRO_SERVE_URL}/?steps
---
- launchApp
- tapOn: Continue
- assertVisible: Where do you live\? # fails: the next step replaces it

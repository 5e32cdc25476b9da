url: ${MAESTRO_SERVE_URL}/?tour
---
- launchApp
- tapOn: Show me around
- tapOn: Next
- tapOn: Finish
- assertVisible: Then make something # fails: the tour ends

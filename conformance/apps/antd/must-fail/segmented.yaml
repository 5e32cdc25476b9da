url: ${MAESTRO_SERVE_URL}/?segmented
---
- launchApp
- tapOn: Monthly
- assertVisible: Monthly report
- tapOn: Weekly
- assertVisible: Monthly report # fails: another report replaces it

url: ${MAESTRO_SERVE_URL}/?segmented
---
- launchApp
- tapOn: Monthly
- assertVisible: Monthly report
- tapOn: Weekly
- assertVisible: Weekly report
- assertVisible: {text: Weekly, checked: true}

url: ${MAESTRO_SERVE_URL}/?carousel
---
- launchApp
- assertNotVisible: Summer sale
- tapOn: Next
- tapOn: Next
- tapOn: Shop now
- assertVisible: Shopping for Autumn
- assertNotVisible: Summer sale

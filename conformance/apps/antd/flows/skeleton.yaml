url: ${MAESTRO_SERVE_URL}/?skeleton
---
- launchApp
- tapOn: Settle
- assertVisible: Settled

url: ${MAESTRO_SERVE_URL}/?select
---
- launchApp
- tapOn: Plan
- tapOn: Pro
- assertVisible: Team # fails: the list closes

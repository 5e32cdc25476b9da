url: ${MAESTRO_SERVE_URL}/?select
---
- launchApp
- tapOn: Plan
- tapOn: Pro
- assertVisible: Plan is Pro
- tapOn: Subscribe
- assertVisible: Subscribed
- assertNotVisible: Team

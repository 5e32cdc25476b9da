url: ${MAESTRO_SERVE_URL}/?tabs
---
- launchApp
- tapOn: Billing
- tapOn: Save
- assertVisible: Billing saved
- assertNotVisible: Your name is Ann
- tapOn: Profile
- tapOn: Save
- assertVisible: Profile saved

url: ${MAESTRO_SERVE_URL}/?autocomplete
---
- launchApp
- tapOn: City
- inputText: Ber
- assertVisible: Bergen
- inputText: l
- assertNotVisible: Bergen
- tapOn: Berlin
- assertVisible: Flying to Berlin

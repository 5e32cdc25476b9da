url: ${MAESTRO_SERVE_URL}
---
- launchApp
- tapOn: {id: email}
- inputText: ada@example.com
- tapOn: {id: password}
- inputText: oolong-42
- tapOn: Sign in
- assertVisible: Hello, Ada
- repeat:
    times: 50
    commands:
      - tapOn: {id: Add Earl Grey}
- assertVisible: "50"

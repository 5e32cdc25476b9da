# Takes EMAIL and PASSWORD.
url: ${MAESTRO_SERVE_URL}
---
- tapOn:
    id: email
- inputText: ${EMAIL}
- tapOn:
    id: password
- inputText: ${PASSWORD}
- tapOn: Sign in

.PHONY: android-faults android-fuzz
android-faults: ## kill the Android helper and the adb server at 25 seeded steps each
	go test ./cmd/maestro-run -count=1 -run '^TestAndroid(WithTheAdbServerKilled)?$$' -android-faults 25

android-fuzz: ## fuzz the adb frames and the Android hierarchy, two minutes each
	go test ./runtime/adb -run '^$$' -fuzz FuzzFrames -fuzztime 2m -fuzzminimizetime 1s -parallel 1
	go test ./runtime/android -run '^$$' -fuzz FuzzParseHierarchy -fuzztime 2m -fuzzminimizetime 1s -parallel 1

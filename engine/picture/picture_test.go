package picture

import (
	"image"
	"image/color"
	"math"
	"testing"
)

func TestDifferenceIsAShareOfAllTheColour(t *testing.T) {
	a, b := image.NewRGBA(image.Rect(0, 0, 200, 100)), image.NewRGBA(image.Rect(0, 0, 200, 100))
	b.SetRGBA(0, 0, color.RGBA{255, 255, 255, 255})
	if got := Difference(a, b); math.Abs(got-0.005) > 1e-12 {
		t.Errorf("one white pixel in 20,000 differs by %g%%", got)
	}
}

func TestCompareAllowsATenthOfTheColourRange(t *testing.T) {
	a, b := image.NewRGBA(image.Rect(0, 0, 2, 1)), image.NewRGBA(image.Rect(0, 0, 2, 1))
	b.SetRGBA(0, 0, color.RGBA{25, 25, 25, 255})
	b.SetRGBA(1, 0, color.RGBA{26, 26, 26, 255})
	if percent, diff := Compare(a, b); percent != 50 || diff.RGBAAt(1, 0).G != 0 || diff.RGBAAt(0, 0).G == 0 {
		t.Errorf("%g%% match, with the diff %v", percent, diff.Pix)
	}
}

func TestCropScalesUnitsToPixels(t *testing.T) {
	whole := image.NewRGBA(image.Rect(0, 0, 300, 600))
	whole.SetRGBA(30, 60, color.RGBA{R: 255, A: 255})
	part, err := Decode(Encode(Crop(whole, image.Rect(0, 0, 100, 200), image.Rect(10, 20, 30, 25))))
	if err != nil || part.Rect != image.Rect(0, 0, 60, 15) || part.RGBAAt(0, 0).R != 255 {
		t.Errorf("got %v, %v", part.Rect, err)
	}
}

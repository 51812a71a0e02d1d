package text

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Area is the first object of a container, and hears when the user turns to anything in that container.
// It also takes the clicks that nothing in front of it wants.
type Area struct {
	Figure
	used func(object fyne.CanvasObject)
}

// NewArea returns an area that draws nothing. It gives used the object that got the focus or a click.
func NewArea(used func(object fyne.CanvasObject)) *Area {
	a := &Area{used: used}
	a.Extend(a, func(*Sheet, fyne.Size) {})
	return a
}

// Tapped implements fyne.Tappable.
func (a *Area) Tapped(*fyne.PointEvent) { Use(a) }

// Use tells the areas around an object that the user has turned to it, from the innermost outwards.
// Of a dialog's objects, only the area of the whole window hears.
func Use(object fyne.CanvasObject) {
	canvas := fyne.CurrentApp().Driver().CanvasForObject(object)
	if canvas == nil {
		return
	}
	around, found := containersAround(canvas.Content(), object)
	if whole, ok := canvas.Content().(*fyne.Container); ok && !found {
		around = []*fyne.Container{whole}
	}
	for _, box := range around {
		if len(box.Objects) == 0 {
			continue
		}
		if area, ok := box.Objects[0].(*Area); ok {
			area.used(object)
		}
	}
}

// Shows reports whether object is within root, and neither it nor anything around it is hidden.
func Shows(root, object fyne.CanvasObject) bool {
	_, found := containersAround(root, object)
	return found
}

func containersAround(root, object fyne.CanvasObject) (around []*fyne.Container, found bool) {
	if root == nil || !root.Visible() {
		return nil, false
	}
	switch root := root.(type) {
	case *container.Scroll:
		return containersAround(root.Content, object)
	case *fyne.Container:
		for _, child := range root.Objects {
			if around, found = containersAround(child, object); found {
				return append(around, root), true
			}
		}
	}
	return nil, root == object
}

package screen

import "kaiwu/hosts/grid"

// Read returns what a frame shows.
func Read(grid.Grid) View { return View{} }

// OpenGL's functions, from whichever loader this VTK has.
#ifndef TROCAR_COMMON_VIEW_OPENGL_H
#define TROCAR_COMMON_VIEW_OPENGL_H

#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

#endif

// Declares OpenGL's functions, through whichever loader this version of VTK uses.
#ifndef TROCAR_COMMON_VIEW_OPENGL_H
#define TROCAR_COMMON_VIEW_OPENGL_H

#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

#endif

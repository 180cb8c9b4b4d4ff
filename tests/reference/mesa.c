#include "reference/mesa.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdlib.h>

static OSMesaContext context;

#define COLOR(rgb, scale)                                                                          \
    ((float[]){(float)((rgb)[0] * (scale)), (float)((rgb)[1] * (scale)),                           \
               (float)((rgb)[2] * (scale)), 1})

static void set_light(GLenum name, const trc_light *light)
{
    float place[4] = {0, 0, 0, light->positional}, direction[3];
    for (int i = 0; i < 3; i++) {
        direction[i] = (float)(light->focal_point[i] - light->position[i]);
        place[i] = light->positional ? (float)light->position[i] : -direction[i];
        glLightf(name, GL_CONSTANT_ATTENUATION + i, (float)light->attenuation[i]);
    }
    glEnable(name);
    glLightfv(name, GL_POSITION, place);
    glLightfv(name, GL_AMBIENT, COLOR(light->ambient, 1));
    glLightfv(name, GL_DIFFUSE, COLOR(light->color, light->intensity));
    glLightfv(name, GL_SPECULAR, COLOR(light->color, light->intensity));
    glLightfv(name, GL_SPOT_DIRECTION, direction);
    glLightf(name, GL_SPOT_EXPONENT, (float)light->exponent);
    glLightf(name, GL_SPOT_CUTOFF,
             light->positional && light->cone_angle < 90 ? (float)light->cone_angle : 180);
}

static void upload(trc_tuples tuples, size_t count)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(float[3])), tuples.values,
                 GL_STATIC_DRAW);
}

void mesa_open(const trc_illumination *illumination, const trc_vertices *vertices)
{
    static uint8_t pixels[4 * 16 * 16];
    context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    if (!OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, 16, 16))
        abort();
    const trc_material *material = &illumination->material;
    glTranslated(-illumination->eye[0], -illumination->eye[1], -illumination->eye[2]);
    glEnable(GL_LIGHTING);
    glEnable(GL_NORMALIZE);
    glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, GL_TRUE);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, COLOR(illumination->global_ambient, 1));
    glMaterialfv(GL_FRONT, GL_EMISSION, COLOR(material->emission, 1));
    glMaterialfv(GL_FRONT, GL_AMBIENT, COLOR(material->ambient, 1));
    glMaterialfv(GL_FRONT, GL_DIFFUSE, COLOR(material->diffuse, 1));
    glMaterialfv(GL_FRONT, GL_SPECULAR, COLOR(material->specular, 1));
    glMaterialf(GL_FRONT, GL_SHININESS, (float)material->shininess);
    for (int i = 0; i < illumination->light_count; i++)
        set_light(GL_LIGHT0 + i, &illumination->lights[i]);
    upload(vertices->positions, vertices->count);
    glVertexPointer(3, GL_FLOAT, 0, NULL);
    upload(vertices->normals, vertices->count);
    glNormalPointer(GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glMatrixMode(GL_PROJECTION);
}

static void draw(size_t count, double left)
{
    glLoadIdentity();
    glOrtho(left, left + 2000, -1000, 1000, -1000, 1000);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    glFinish();
    if (glGetError() != GL_NO_ERROR)
        abort();
}

void mesa_light(size_t count)
{
    draw(count, 1000);
}

void mesa_feed_back(size_t count, float *records)
{
    glFeedbackBuffer((GLsizei)(MESA_RECORD * count), GL_3D_COLOR, records);
    glRenderMode(GL_FEEDBACK);
    draw(count, -1000);
    if (glRenderMode(GL_RENDER) != (GLint)(MESA_RECORD * count))
        abort();
}

const char *mesa_name(void)
{
    return (const char *)glGetString(GL_RENDERER);
}

void mesa_close(void)
{
    OSMesaDestroyContext(context);
}

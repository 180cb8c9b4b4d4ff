/* Standardised uptake values, as in the pseudo-code of the Quantitative Imaging Biomarkers
 * Alliance. */
#include "scan/dicom_frame.h"

#include <math.h>

double trc_suv_factor(const trc_injection *injection, double first_acquired)
{
    const double half_lives = fmin(injection->elapsed, first_acquired) / injection->half_life;
    /* Values outside these limits are in other units, or were garbled by de-identification. */
    const bool is_plausible = injection->kilograms > 0 && injection->kilograms < 700 &&
                              injection->becquerels >= 1e5 && half_lives >= 0 && half_lives < 10;
    return is_plausible ? 1000 * injection->kilograms / injection->becquerels * exp2(half_lives)
                        : 0;
}

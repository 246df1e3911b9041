// The polynomials of the inline math functions. tools/fit-polynomials writes this file.
#include "lower/math/formula.h"

// clang-format off

// exp(r) = 1 + r + r^2 P(r), for P's argument from -0.3466 to 0.3466
const Polynomial exp_polynomial = {
    // off by at most 1.1e-07 of the result
    .for_singles = COEFFICIENTS(0.499992311, 0.166671142, 0.0418901145, 0.00831252523),
    // off by at most 1.2e-04 of the result
    .for_halves = COEFFICIENTS(0.503941, 0.166628107),
};

// 2^r = 1 + r P(r), for P's argument from -0.5 to 0.5
const Polynomial exp2_polynomial = {
    // off by at most 1.1e-07 of the result
    .for_singles = COEFFICIENTS(0.693147004, 0.240222424, 0.0555073358, 0.00967151299, 0.00132647273),
    // off by at most 1.0e-04 of the result
    .for_halves = COEFFICIENTS(0.693282902, 0.242210954, 0.0550089292),
};

// exp(r) - 1 = r + r^2 P(r), for P's argument from -0.3466 to 0.3466
const Polynomial expm1_polynomial = {
    // off by at most 1.7e-08 of the result
    .for_singles = COEFFICIENTS(0.49999997, 0.166665435, 0.0416672006, 0.008366514, 0.00138825225),
    // off by at most 2.1e-05 of the result
    .for_halves = COEFFICIENTS(0.50001651, 0.167496279, 0.0416100137),
};

// log(1 + f) = f + f^2 P(f), for P's argument from -0.2929 to 0.4142
const Polynomial log_polynomial = {
    // off by at most 3.5e-08 of the result
    .for_singles = COEFFICIENTS(-0.499999911, 0.333339512, -0.250017554, 0.199620724, -0.165705085,
                                0.149179727, -0.143075228, 0.0873484761),
    // off by at most 6.0e-05 of the result
    .for_halves = COEFFICIENTS(-0.499535948, 0.335707188, -0.26991424, 0.178406149),
};

// sin(r) = r + r^3 P(r^2), for P's argument from 0 to 2.772
const Polynomial sin_polynomial = {
    // off by at most 1.4e-08 of the result
    .for_singles = COEFFICIENTS(-0.166666552, 0.00833295193, -0.000198012014, 2.58730597e-06),
    // off by at most 2.0e-04 of the result
    .for_halves = COEFFICIENTS(-0.165984958, 0.00757336058),
};

// atan(s) = s + s^3 P(s^2), for P's argument from 0 to 1
const Polynomial atan_polynomial = {
    // off by at most 1.8e-08 of the result
    .for_singles = COEFFICIENTS(-0.333331525, 0.199937731, -0.142110556, 0.106660046, -0.0755221471,
                                0.0432118699, -0.0163679346, 0.00292069395),
    // off by at most 2.6e-04 of the result
    .for_halves = COEFFICIENTS(-0.327622771, 0.159314215, -0.0464964695),
};

// erf(a) = 1 - exp(a P(a)), for P's argument from 0 to 4
const Polynomial erf_polynomial = {
    // off by at most 5.2e-08 of the result
    .for_singles = COEFFICIENTS(-1.12837923, -0.636616468, -0.102814399, 0.0193216931, -0.00020568617,
                                -0.00125176727, 0.000381007645, -4.07088446e-05),
    // off by at most 3.2e-05 of the result
    .for_halves = COEFFICIENTS(-1.12834346, -0.637681842, -0.0985235646, 0.0148350494),
};

// erfc(a) = exp(-a^2) t P(t), where t = 1 / (1 + a / 2), for P's argument from 0.075 to 1
const Polynomial erfc_polynomial = {
    // off by at most 1.2e-07 of the result
    .for_singles = COEFFICIENTS(0.282091022, 0.28223452, 0.244754285, 0.192577079, 0.00978385005,
                                0.196930617, -0.374069035, 0.18856132, -0.0137410499, -0.00912269298),
    // off by at most 4.3e-05 of the result
    .for_halves = COEFFICIENTS(0.281907767, 0.285998732, 0.221132576, 0.24008885, 0.0487506911,
                               -0.0779217556),
};

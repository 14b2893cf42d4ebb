/* The geometry of the tiler: which part of each pass's plane is made, and how many of its rows are
 * held at once. Arrays of rings have one for each pass of the plan. */
#pragma once

#include "plan/plan.h"

typedef struct
{
  LsPlane plane;
  gboolean borrowed;        /* the plane is the caller's memory, or none for a fused pass */
  gboolean double_buffered; /* it has a band more, which is copied in or out while kernels use the
                               rest */
  gboolean at_once; /* its pass needs whole columns, so all of the area is made in one chunk */
  LsRect area;      /* all that the requests can need */
  int made;         /* the first row not yet made */
  int chunk;        /* the most rows that are made at once */
} LsRing;

/* Starts the rings afresh, for this area of the result. */
void ls_rings_place (LsRing *rings, const LsPlan *plan, LsRect area);
/* Lays out the rings for a band's height, and returns the bytes of those that are not borrowed. */
guint64 ls_rings_size (LsRing *rings, const LsPlan *plan, int band);
/* The pixels that all passes have yet to make for this rectangle of the result. */
double ls_rings_count_work (const LsRing *rings, const LsPlan *plan, LsRect rect);

/* The rows to make next, on the way to end; if unbroken, they stop where the ring wraps. */
LsRect ls_ring_next_rows (const LsRing *ring, int end, gboolean unbroken);
/* The plane, set up for reaching rows from this one down. */
LsPlane ls_ring_view (const LsRing *ring, int first_row);

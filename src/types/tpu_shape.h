/*
 * tpu_shape.h
 *	  What a TPU slice name or machine type stands for.
 */
#ifndef TCO_TPU_SHAPE_H
#define TCO_TPU_SHAPE_H

typedef struct TcoTpuShape
{
	const char *accelerator;
	int chips;
} TcoTpuShape;

extern bool tco_tpu_shape_parse(const char *name, TcoTpuShape *shape);

#endif /* TCO_TPU_SHAPE_H */

/*
 * forecast.h
 *	  The cost that is still to come, as a function's result or as the refresh stores it.
 */
#ifndef TCO_FORECAST_FORECAST_H
#define TCO_FORECAST_FORECAST_H

#include "ledger/engine.h"

extern void tco_store_forecast(TcoEngine *engine);

#endif /* TCO_FORECAST_FORECAST_H */

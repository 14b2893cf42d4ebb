/* The pipe between the plug-in and GIMP. */
#pragma once

/* From now on, the plug-in watches the pipe for a moment before it goes to sleep on it. */
void wire_stay_awake (void);

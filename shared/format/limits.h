// The limits of the file format that a description of the interface must keep to.
#pragma once

enum {
    PACKET_ID_COUNT = 256,
    MAP_ID_COUNT = PACKET_ID_COUNT + 8, // the maps from PACKET_ID_COUNT on live in the notes
    LARGEST_VALUE_SIZE = 512,
};
